// Creates or corrects descriptors. $rows: [key, label, uri, definition].
UNWIND $rows AS input
MERGE (term:Term {kgKey: input[0]})
SET term:Descriptor, term.label = input[1], term.uri = input[2], term.definition = input[3]
