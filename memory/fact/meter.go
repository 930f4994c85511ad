package fact

// A Meter measures what the store believes, and whether that helps.
type Meter struct {
	Facts     int `json:"facts"`     // current ones
	Conflicts int `json:"conflicts"` // of those, how many are in a conflict
	Proven    int `json:"proven"`    // of those, how many have a reliability over 0.6

	Outcomes    int     `json:"outcomes"`
	Inferred    int     `json:"inferred,omitempty"` // of those, how many were drawn from what a session did
	WinRate     float64 `json:"win_rate"`           // the share of outcomes that were successes
	ReuseRate   float64 `json:"reuse_rate"`         // the share of current facts that an outcome names
	Reliability float64 `json:"avg_reliability"`    // the mean over those; 0.5 if there are none
	Trend       float64 `json:"reliability_trend"`  // how far the latest outcomes have moved that mean
}
