// What does each source write about most?
MATCH (article:Document)-[:HAS_KEYPHRASE]->(term:Term) WHERE article.kgKey IS NOT NULL
WITH article.source AS source, term, count(*) AS articles
ORDER BY articles DESC, term.label
RETURN source AS `Source`, collect(term.label + " (" + articles + ")")[..15] AS `Topics (articles)`
ORDER BY source
