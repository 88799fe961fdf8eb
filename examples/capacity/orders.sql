CREATE TABLE orders (id integer PRIMARY KEY, site text, placed text, ports integer);
INSERT INTO orders VALUES
  (1, 'ams', '2026-01-08', 2),
  (2, 'rtm', '2026-01-20', 1),
  (3, 'sfo', '2026-01-21', 4),
  (4, 'ams', '2026-03-02', 3),
  (5, 'sfo', '2026-03-17', 1),
  (6, 'sfo', '2026-04-09', 2);
