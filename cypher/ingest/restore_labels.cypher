// Gives our nodes back a Document or Term label that was removed by hand.
MATCH (node:!Document&!Term) WHERE node.kgKey IS :: STRING NOT NULL
FOREACH (_ IN CASE WHEN node.kgKey CONTAINS ':' THEN [1] ELSE [] END | SET node:Term)
FOREACH (_ IN CASE WHEN node.kgKey CONTAINS ':' THEN [] ELSE [1] END | SET node:Document)
