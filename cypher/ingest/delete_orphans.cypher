// Deletes our terms that are not in the thesaurus and that nothing points at.
MATCH (term:Term&!Descriptor&!NonDescriptor)
WHERE NOT EXISTS { (term)--() } AND term.kgKey IS NOT NULL
DELETE term
