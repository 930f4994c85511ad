package recall

const relevant = 0.2 // of the best hit's score

// worthServing reports whether an item that a search found is worth an agent's attention.
// Of what is about a file, that is, unasked, what someone stated, its rules and its
// commits, and not each symbol.
func (t Task) worthServing(s served, q request) bool {
	switch {
	case s.match.Score < relevant:
		return false
	case !t.Unasked:
		return true
	case q.Path != "":
		return s.tied || s.inRepo
	}
	return !s.Flagged("archived") && q.question.Bears(s.Heading+" "+s.Key+" "+s.Text, s.Subject)
}
