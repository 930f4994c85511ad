package cache

// EndingIn returns the ids whose last twelve characters are among ends.
func (l *Log) EndingIn(ends []string) ([]string, error) {
	return column[string](l.db, `SELECT DISTINCT id FROM events WHERE substr(id, -12) IN (SELECT value FROM json_each(?))`, jsonList(ends))
}
