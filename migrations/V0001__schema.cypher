// The knowledge. Uniqueness goes by kgKey, which only kg-build writes, so others may use our labels.
CREATE CONSTRAINT kg_document_key IF NOT EXISTS FOR (n:Document) REQUIRE n.kgKey IS UNIQUE;
CREATE CONSTRAINT kg_term_key IF NOT EXISTS FOR (n:Term) REQUIRE n.kgKey IS UNIQUE;
CREATE INDEX kg_document_id IF NOT EXISTS FOR (n:Document) ON (n.id);
CREATE INDEX kg_document_url IF NOT EXISTS FOR (n:Document) ON (n.url);
CREATE INDEX kg_term_label IF NOT EXISTS FOR (n:Term) ON (n.label);

// An index that exists under another name would not be found by ours: a kg property makes these our own.
CREATE FULLTEXT INDEX kg_document_text IF NOT EXISTS FOR (n:Document) ON EACH [n.title, n.text, n.kgKey]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'dutch'}};
CREATE FULLTEXT INDEX kg_term_words IF NOT EXISTS FOR (n:Term) ON EACH [n.label, n.kgWords]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'dutch'}};

// Gives a term's best articles without reading all of them. kgTerm is the term's kgKey.
CREATE INDEX kg_keyphrase_score IF NOT EXISTS FOR ()-[e:HAS_KEYPHRASE]-() ON (e.kgTerm, e.score);

// The bookkeeping.
CREATE CONSTRAINT kg_row_key IF NOT EXISTS FOR (n:KgRow) REQUIRE (n.source, n.id) IS UNIQUE;
CREATE INDEX kg_row_id IF NOT EXISTS FOR (n:KgRow) ON (n.id);
CREATE INDEX kg_row_url IF NOT EXISTS FOR (n:KgRow) ON (n.url);
CREATE CONSTRAINT kg_content_key IF NOT EXISTS FOR (n:KgContent) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT kg_state_name IF NOT EXISTS FOR (n:KgState) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT kg_run_number IF NOT EXISTS FOR (n:KgRun) REQUIRE n.number IS UNIQUE;
CREATE CONSTRAINT kg_verdict_number IF NOT EXISTS FOR (n:KgVerdict) REQUIRE n.number IS UNIQUE;
