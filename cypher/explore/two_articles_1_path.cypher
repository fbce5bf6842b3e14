// What leads from one article to the other?
// Between each pair of quotes: words from a title, an address or an id.
WITH ["", ""] AS both
CALL (both) {
  UNWIND both AS typed
  CALL (typed) {
    WITH replace(normalize(toLower(typed), NFD), "\u0308", "") AS words,
      COLLECT { MATCH (row:KgRow) WHERE row.id = typed OR row.url = typed RETURN row.document } AS named
    MATCH (article:Document) WHERE article.kgKey IS NOT NULL
    WITH words, named, article, replace(normalize(toLower(article.title), NFD), "\u0308", "") AS title
    WHERE article.kgKey IN named OR all(word IN split(words, " ") WHERE title CONTAINS word)
    WITH article
    ORDER BY article.kgKey IN named DESC, sign(size(words)) * size(title), COUNT { (article)--() } DESC, article.kgKey
    LIMIT 2
    RETURN collect(article) AS matches
  }
  RETURN collect(matches) AS ends
}
WITH ends[0][0] AS one, [article IN ends[1] WHERE article <> ends[0][0]][0] AS other
MATCH path = allShortestPaths((one)-[:HAS_KEYPHRASE|BROADER|RELATED*..10]-(other))
RETURN path LIMIT 5
