// What the nightly job made of each row of $source: its related documents, best first, the kind of each
// of its keyphrases, and the URIs of the broader terms among them.
MATCH (row:KgRow {source: $source})
MATCH (document:Document {kgKey: row.document})
RETURN row.id AS id,
  COLLECT {
    MATCH (document)-[link:RELATED_TO]->(other)
    RETURN other.id ORDER BY link.rank
  } AS related,
  COLLECT {
    MATCH (document)-[keyphrase:HAS_KEYPHRASE]->()
    RETURN keyphrase.kind
  } AS kinds,
  COLLECT {
    MATCH (document)-[keyphrase:HAS_KEYPHRASE {kind: 'broader'}]->(term)
    RETURN term.uri ORDER BY keyphrase.rank
  } AS broader
