package fact

import "time"

// A Listing is what an index says of a page.
type Listing struct {
	Path        string `json:"path"` // relative to wiki/
	Title       string `json:"title"`
	Description string `json:"description"`
}

// A PageHistory is a page, with all that the log says of it.
type PageHistory struct {
	Listing
	Markdown string  `json:"markdown"`
	Entries  []Entry `json:"entries"` // every belief that it has held, oldest first
	Uses     []Use   `json:"uses"`
}

// A Use is one fact's part in an outcome.
type Use struct {
	Outcome string    `json:"outcome"` // its id
	Fact    string    `json:"fact"`
	Success bool      `json:"success"`
	At      time.Time `json:"at"`
}

// A Topic is a page of any layer, and how much it holds.
type Topic struct {
	Path    string `json:"path"` // relative to wiki/
	Title   string `json:"title"`
	Subject string `json:"subject"`
	From    Scope  `json:"from"`
	Facts   int    `json:"facts"` // that are current; none on an authored page
}
