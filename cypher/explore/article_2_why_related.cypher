// Why are those articles related?
// Between the quotes: words from its title, its address or its id.
WITH "" AS typed
WITH typed, replace(normalize(toLower(typed), NFD), "\u0308", "") AS words
MATCH (article:Document)
WITH words, article, coalesce(typed IN [article.id, article.url], false) AS is_named,
  replace(normalize(toLower(article.title), NFD), "\u0308", "") AS title
WHERE is_named OR all(word IN split(words, " ") WHERE title CONTAINS word)
WITH article
ORDER BY is_named DESC, title = words AND words <> "" DESC, COUNT { (article)--() } DESC, article.kgKey
LIMIT 1
MATCH (article)-[link:RELATED_TO]->(other)
RETURN article.title AS `Article`, other.title AS `Related article`, link.shared AS `In common`,
  other.url AS `Address`
ORDER BY link.rank
