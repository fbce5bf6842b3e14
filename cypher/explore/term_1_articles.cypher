// Which articles are about this term, or a narrower one?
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
MATCH (term)<-[:BROADER*0..]-(topic)
WITH DISTINCT term, topic
MATCH (topic)<-[edge:HAS_KEYPHRASE]-(article:Document)
WITH term, article, topic, edge ORDER BY edge.rank
WITH term, article, collect(topic.label) AS topics, min(edge.rank) AS rank
RETURN term.label AS `Term`, article.title AS `Article`, topics AS `Keyphrases`, article.url AS `Address`
ORDER BY rank, article.title, article.kgKey
