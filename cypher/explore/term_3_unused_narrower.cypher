// Which of its narrower terms have no article?
// Between the quotes: the term or a synonym.
WITH "" AS typed
WITH replace(normalize(toLower(typed), NFD), "\u0308", "") AS words
MATCH (found:Term) WHERE found.kgKey IS NOT NULL
WITH words, found, replace(normalize(toLower(found.label), NFD), "\u0308", "") AS label
WHERE label CONTAINS words
WITH found ORDER BY label = words DESC, found:Descriptor DESC, COUNT { (found)--() } DESC, found.kgKey
LIMIT 1
OPTIONAL MATCH (found)-[:USE]->(preferred)
WITH coalesce(preferred, found) AS term
MATCH (term)<-[:BROADER*]-(narrower)
WITH DISTINCT term, narrower WHERE NOT EXISTS { (narrower)<-[:HAS_KEYPHRASE]-() }
RETURN term.label AS `Term`, narrower.label AS `Narrower term with no article`
ORDER BY toLower(narrower.label)
