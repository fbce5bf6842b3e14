// Closes the record of run $number with its $outcome and $problems. $counts, $settings: JSON.
MATCH (run:KgRun {number: $number})
SET run += {outcome: $outcome, counts: $counts, settings: $settings, problems: $problems, finished: datetime()}
