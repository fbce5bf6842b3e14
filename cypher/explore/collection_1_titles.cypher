// Which articles are there?
MATCH (article:Document) WHERE article.kgKey IS NOT NULL
RETURN article.title AS `Article`, article.source AS `Source`, toString(article.published) AS `Date`,
  article.id AS id
ORDER BY coalesce(`Date`, "") DESC, `Article`, id LIMIT 1000
