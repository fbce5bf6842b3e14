// Extends the lease of $owner by $seconds. Returns no row if the lock is no longer theirs.
MATCH (lock:KgLock {name: 'run'})
SET lock.tried = datetime.realtime()
WITH lock
WHERE lock.owner = $owner
SET lock.expires = datetime.realtime() + duration({seconds: $seconds})
RETURN lock.owner AS owner
