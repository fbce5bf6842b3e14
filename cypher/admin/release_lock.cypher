// Frees the run lock, if $owner still holds it.
MATCH (lock:KgLock {name: 'run'})
SET lock.tried = datetime.realtime()
WITH lock
WHERE lock.owner = $owner
SET lock = {name: 'run'}
