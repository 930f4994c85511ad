// Package validate checks a folder against the Open Knowledge Format.
//
// What the bundle's version of the specification forbids is an error, and what
// is merely unwise is a warning. A bundle that uses the engram9 profile is held
// to that as well. Nothing is written, and nothing is read through a symbolic
// link or outside the folder.
package validate

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/engram9/engram9/internal/fault"
)

// Options adjust a validation. The zero value applies the bundle's own version.
type Options struct {
	Version  string                // "0.1", "0.2" or "0.3", in place of what the bundle declares
	Strict   bool                  // fail on warnings, and warn of types that the profile does not list
	Progress func(done, total int) // called after each page, from several goroutines
}

// A Report is the result of a validation.
type Report struct {
	OK         bool    `json:"ok"` // no error was found, nor a warning if strict
	Version    string  `json:"okf_version"`
	Profile    bool    `json:"profile"` // the engram9 profile was applied
	Files      int     `json:"files"`   // Markdown files
	Errors     int     `json:"errors"`
	Warnings   int     `json:"warnings"`
	Unreadable int     `json:"unreadable"` // files and folders that would not open; each is an error too
	Issues     []Issue `json:"issues"`     // by path, line, severity and rule
}

// A Severity says whether an issue makes a bundle fail.
type Severity string

const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// An Issue is one finding.
type Issue struct {
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`    // the ID of one of [Rules]
	Path     string   `json:"path"`    // from the bundle's root, with slashes
	Line     int      `json:"line"`    // from 1
	Message  string   `json:"message"` // what is wrong, and what to do; never a secret
}

// Dir validates the bundle in dir, on all cores. Whatever is wrong inside the
// bundle goes in the report, not in the error.
func Dir(ctx context.Context, dir string, opts Options) (Report, error) {
	if opts.Version != "" && !version(opts.Version).known() {
		return Report{}, fault.Usage("unknown OKF version %q", opts.Version).Next("use 0.1, 0.2 or 0.3")
	}
	b, err := openBundle(dir, opts)
	if err != nil {
		return Report{}, err
	}
	defer b.root.Close()
	verdicts := b.checkPages(ctx)
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	return b.report(verdicts), nil
}

// A verdict is what was found in one page. Whether the profile applies is not
// known until every page has been read, so it is ready for both answers.
type verdict struct {
	always, inProfile, outsideProfile []Issue
	hasMemoryType                     bool
}

func (b *bundle) checkPages(ctx context.Context) []verdict {
	verdicts := make([]verdict, len(b.pages))
	var taken, done atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(b.pages) {
					return
				}
				verdicts[i] = b.checkPage(b.pages[i])
				if b.opts.Progress != nil {
					b.opts.Progress(int(done.Add(1)), len(b.pages))
				}
			}
		})
	}
	workers.Wait()
	return verdicts
}

func (b *bundle) report(verdicts []verdict) Report {
	r := Report{Version: string(b.version), Files: len(b.pages), Issues: append([]Issue{}, b.issues...)}
	r.Profile = b.hasProfileLayout() || slices.ContainsFunc(verdicts, func(v verdict) bool { return v.hasMemoryType })
	for _, v := range verdicts {
		r.Issues = append(r.Issues, v.always...)
		if r.Profile {
			r.Issues = append(r.Issues, v.inProfile...)
		} else {
			r.Issues = append(r.Issues, v.outsideProfile...)
		}
	}
	slices.SortFunc(r.Issues, func(a, b Issue) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	r.Issues = slices.Compact(r.Issues)
	for _, issue := range r.Issues {
		if issue.Severity == Error {
			r.Errors++
		} else {
			r.Warnings++
		}
		if issue.Rule == unreadable.ID {
			r.Unreadable++
		}
	}
	r.OK = r.Errors == 0 && (r.Warnings == 0 || !b.opts.Strict)
	return r
}
