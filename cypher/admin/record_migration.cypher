// Records that migration $version, with its $name and $checksum, has been applied.
MERGE (migration:KgMigration {version: $version})
SET migration.name = $name, migration.checksum = $checksum, migration.applied = datetime()
