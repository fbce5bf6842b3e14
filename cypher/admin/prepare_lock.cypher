// Makes the run lock unique. It cannot be a migration, because migrations run under the lock.
CREATE CONSTRAINT kg_lock_name IF NOT EXISTS FOR (n:KgLock) REQUIRE n.name IS UNIQUE
