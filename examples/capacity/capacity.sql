-- There is no quota for January, no order in February and no snapshot of April.
SELECT Site.Region, Time.Month, Ports.Used, Orders.Ports AS "Ordered", Budget.Quota, Budget.Headroom
FROM Capacity
