// Package notice holds what a user should know of a call, but that is no failure.
package notice

// A Notice is a warning or a remark, such as that a secret was redacted.
type Notice struct {
	Message string `json:"message"`
	Hint    string `json:"hint"` // what to do about it, if anything
}

// A List is the part of a result that holds its notices. It is filled in beside an error too.
type List struct {
	Notices []Notice `json:"-"`
}

// Noticed returns the notices of any result.
func (l List) Noticed() []Notice { return l.Notices }

// Add puts more notices on the list, but for those that it has already.
func (l *List) Add(notices ...Notice) {
	has := make(map[Notice]bool, len(l.Notices))
	for _, n := range l.Notices {
		has[n] = true
	}
	for _, n := range notices {
		if !has[n] {
			has[n], l.Notices = true, append(l.Notices, n)
		}
	}
}
