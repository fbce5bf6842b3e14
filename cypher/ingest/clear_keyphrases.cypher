// Deletes our keyphrase edges of the documents with $keys.
UNWIND $keys AS key
MATCH (:Document {kgKey: key})-[edge:HAS_KEYPHRASE {kgOwned: true}]->()
DELETE edge
