// What is this article about?
// Between the quotes: words from its title, its address or its id.
WITH "" AS typed
WITH replace(normalize(toLower(typed), NFD), "\u0308", "") AS words,
  COLLECT { MATCH (row:KgRow) WHERE row.id = typed OR row.url = typed RETURN row.document } AS named
MATCH (article:Document) WHERE article.kgKey IS NOT NULL
WITH words, named, article, replace(normalize(toLower(article.title), NFD), "\u0308", "") AS title
WHERE article.kgKey IN named OR all(word IN split(words, " ") WHERE title CONTAINS word)
WITH article
ORDER BY article.kgKey IN named DESC, sign(size(words)) * size(title), COUNT { (article)--() } DESC, article.kgKey
LIMIT 1
OPTIONAL MATCH keyphrase = (article)-[:HAS_KEYPHRASE]->()
RETURN article, keyphrase
