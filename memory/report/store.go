package report

import (
	"time"

	"github.com/engram9/engram9/memory/notice"
)

// Initialised says what Init did.
type Initialised struct {
	Store     string `json:"store"`      // its folder, as an absolute path
	Created   bool   `json:"created"`    // false if it was there already
	Publish   string `json:"publish"`    // the branch on which pages are kept up to date
	OwnBranch bool   `json:"own_branch"` // that branch is apart from the code
	Workflow  string `json:"workflow"`   // the CI file, as an absolute path, if one was asked for
	Commit    string `json:"commit"`     // the last that Init made
	notice.List
}

// Synced says what Store.Sync did.
type Synced struct {
	Pulled int    `json:"pulled"` // commits that came from the remote
	Pushed int    `json:"pushed"` // commits that went to it
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	notice.List
}

// A Verification is the result of Store.Verify.
type Verification struct {
	OK        bool      `json:"ok"`
	Problems  []Finding `json:"problems"`
	Warnings  []Finding `json:"warnings"`
	Unchecked []Finding `json:"unchecked"` // what could not be checked, as in a shallow clone

	Files   int `json:"files"`   // in the log
	Sealed  int `json:"sealed"`  // files whose seal holds
	Commits int `json:"commits"` // that touch the store, and that Since does not have
	Signed  int `json:"signed"`  // commits whose SSH signature holds

	SignedUnchecked int `json:"signed_unchecked"` // commits with an OpenPGP or X.509 signature, which takes a keyring to check
	notice.List
}

// A Finding is one thing that a verification reports.
type Finding struct {
	Path    string `json:"path"` // from the working folder; "" if no file is at fault
	Line    int    `json:"line"` // 0 if the whole file is meant
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// ModelsInUse names the model for each job, as "PROVIDER/NAME", or "" where the
// built-in rules do it. The limits on a call are zero if there is none at all.
type ModelsInUse struct {
	Ingest, Query, Compile string
	Attempts               int
	Backoff, Timeout       time.Duration
	BatchTimeout           time.Duration // of a batch of notes
}

// Following says how much of the repository is followed.
type Following struct {
	Docs    int               `json:"docs"`
	Commits int               `json:"commits"`
	Skipped map[string]string `json:"skipped"` // why each document that could not be read was not
	Cut     bool              `json:"cut"`     // it has more documents or commits than the bounds allow

	Unreviewed   int  `json:"unreviewed"`    // commits of other people beyond the publish branch, whose text is T3
	LacksPublish bool `json:"lacks_publish"` // there are some, and the clone lacks that branch

	MaxDocs      int `json:"max_docs"`
	MaxCommits   int `json:"max_commits"`
	MaxFileBytes int `json:"max_file_bytes"`
}
