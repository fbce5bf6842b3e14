// How many documents there are, and how many nodes of any kind beyond those of a migrated, empty graph.
RETURN COUNT { (:Document) } AS documents,
       COUNT { () } - COUNT { (:KgMigration) } - COUNT { (:KgLock) } AS nodes
