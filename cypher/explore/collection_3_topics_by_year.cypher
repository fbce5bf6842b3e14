// What was written about most in each year?
MATCH (article:Document)-[:HAS_KEYPHRASE]->(term:Term) WHERE article.kgKey IS NOT NULL
WITH article.published.year AS year, term, count(*) AS articles
ORDER BY articles DESC, term.label
WITH year, collect(term.label + " (" + articles + ")")[..15] AS topics
RETURN coalesce(year, 'No date') AS `Year`, topics AS `Topics (articles)`
ORDER BY coalesce(year, 0) DESC
