-- The part of PostgreSQL's catalog that has rows, in SQLite's dialect; see catalog.h.
-- Names ignore case, as they do in logical SQL. A column is INT, BOOL or else text.

CREATE TABLE pg_settings (name TEXT COLLATE NOCASE, setting TEXT);

CREATE TABLE pg_roles (
  oid INT DEFAULT 10, rolname TEXT, rolsuper BOOL DEFAULT 0, rolinherit BOOL DEFAULT 1,
  rolcreaterole BOOL DEFAULT 0, rolcreatedb BOOL DEFAULT 0, rolcanlogin BOOL DEFAULT 1,
  rolreplication BOOL DEFAULT 0, rolbypassrls BOOL DEFAULT 0, rolconnlimit INT DEFAULT -1,
  rolvaliduntil);

CREATE TABLE pg_database (
  oid INT, datname TEXT, datdba INT DEFAULT 10, encoding INT DEFAULT 6, datcollate DEFAULT 'C',
  datctype DEFAULT 'C', datlocprovider DEFAULT 'c', daticulocale, datacl,
  datistemplate BOOL DEFAULT 0, datallowconn BOOL DEFAULT 1, datconnlimit INT DEFAULT -1,
  dattablespace INT DEFAULT 1663);

CREATE TABLE pg_tablespace (oid INT, spcname TEXT);
INSERT INTO pg_tablespace VALUES (1663, 'pg_default');

CREATE TABLE pg_namespace (oid INT, nspname TEXT COLLATE NOCASE, nspowner INT DEFAULT 10, nspacl);
INSERT INTO pg_namespace (oid, nspname) VALUES (11, 'pg_catalog'), (2200, 'public');

CREATE TABLE pg_type (
  oid INT, typname TEXT, typlen INT, sql_name TEXT, typnamespace INT DEFAULT 11,
  typowner INT DEFAULT 10, typtype DEFAULT 'b', typbasetype INT DEFAULT 0, typtypmod INT DEFAULT -1,
  typrelid INT DEFAULT 0, typelem INT DEFAULT 0, typarray INT DEFAULT 0, typcollation INT DEFAULT 0,
  typnotnull BOOL DEFAULT 0, typdelim DEFAULT ',', typdefault);

CREATE TABLE pg_class (
  oid INT, relname TEXT COLLATE NOCASE, relnatts INT, relnamespace INT DEFAULT 2200,
  relkind DEFAULT 'r', relowner INT DEFAULT 10, relam INT DEFAULT 0, reltype INT DEFAULT 0,
  reloftype INT DEFAULT 0, reltablespace INT DEFAULT 0, reltoastrelid INT DEFAULT 0,
  reltuples INT DEFAULT -1, relpages INT DEFAULT 0, relchecks INT DEFAULT 0,
  relhasindex BOOL DEFAULT 0, relhasrules BOOL DEFAULT 0, relhastriggers BOOL DEFAULT 0,
  relhassubclass BOOL DEFAULT 0, relrowsecurity BOOL DEFAULT 0, relforcerowsecurity BOOL DEFAULT 0,
  relispartition BOOL DEFAULT 0, relpersistence DEFAULT 'p', relreplident DEFAULT 'd', relacl,
  reloptions, relpartbound);

CREATE TABLE pg_attribute (
  attrelid INT, attname TEXT COLLATE NOCASE, attnum INT, atttypid INT, attlen INT,
  atttypmod INT DEFAULT -1, attndims INT DEFAULT 0, attnotnull BOOL DEFAULT 0,
  atthasdef BOOL DEFAULT 0, attisdropped BOOL DEFAULT 0, attidentity DEFAULT '',
  attgenerated DEFAULT '', attstorage DEFAULT 'p', attcompression DEFAULT '',
  attstattarget INT DEFAULT -1, attcollation INT DEFAULT 0, attacl, attoptions, attfdwoptions);

CREATE VIEW pg_user AS SELECT rolname AS usename, oid AS usesysid, rolsuper AS usesuper FROM pg_roles;

CREATE VIEW pg_tables AS
  SELECT 'public' AS schemaname, relname AS tablename, rolname AS tableowner FROM pg_class, pg_roles;

CREATE VIEW "information_schema.schemata" AS
  SELECT setting AS catalog_name, nspname AS schema_name, rolname AS schema_owner
  FROM pg_namespace, pg_roles, pg_settings WHERE name = 'database';

CREATE VIEW "information_schema.tables" AS
  SELECT setting AS table_catalog, 'public' AS table_schema, relname AS table_name,
         'BASE TABLE' AS table_type, 'NO' AS is_insertable_into
  FROM pg_class, pg_settings WHERE name = 'database';

CREATE VIEW "information_schema.columns" AS
  SELECT setting AS table_catalog, 'public' AS table_schema, relname AS table_name,
         attname AS column_name, attnum AS ordinal_position, NULL AS column_default,
         'YES' AS is_nullable, sql_name AS data_type, NULL AS character_maximum_length,
         NULL AS numeric_precision, NULL AS numeric_scale, NULL AS datetime_precision,
         'pg_catalog' AS udt_schema, typname AS udt_name
  FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid JOIN pg_type ON pg_type.oid = atttypid,
       pg_settings
  WHERE name = 'database' ORDER BY attrelid, attnum;
