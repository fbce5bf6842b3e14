// Why these keyphrases?
// Between the quotes: words from its title, its address or its id.
WITH "" AS typed
MATCH (article:Document)
WHERE typed IN [article.id, article.url] OR all(word IN split(toLower(typed), " ")
  WHERE toLower(article.title) CONTAINS word)
WITH article ORDER BY toLower(typed) IN [toLower(article.id), toLower(article.title)] DESC,
  COUNT { (article)--() } DESC, article.kgKey LIMIT 1
MATCH (article)-[edge:HAS_KEYPHRASE]->(term)
RETURN article.title AS `Article`, term.label AS `Keyphrase`,
  CASE edge.kind
    WHEN "normalized" THEN 'The text has a synonym:' + " " + edge.phrase
    WHEN "broader" THEN 'Broader term'
    WHEN "added" THEN 'Added by staff'
    ELSE 'In the text'
  END AS `Reason`,
  coalesce(edge.evidence, "") AS `Evidence`
ORDER BY edge.rank
