package recall

import (
	"context"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/recall/compare"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/drift"
	"github.com/engram9/engram9/internal/store/preview"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/wording"
)

// Diff says what merging the revision head into base would change.
func Diff(ctx context.Context, s *store.Store, base, head string) (*compare.Report, error) {
	m, err := preview.Of(ctx, s.Folder, base, head)
	if err != nil {
		return nil, err
	}
	change := compare.Change{Kept: m.Kept, Removed: m.Removed, Added: m.Added, Seal: func(e *event.Event) compare.Seal {
		seal := m.Seal(e)
		return compare.Seal{
			Verdict: verdict(seal), Signer: seal.Signer, Listed: seal.Listed,
			SignerName: seal.Name, Via: e.Via, Byline: wording.Byline(e.Actor, string(e.Via), seal.Name),
		}
	}}
	if m.Code != nil && m.Ancestor != "" {
		before, after := drift.At(ctx, m.Code, m.Ancestor), drift.At(ctx, m.Code, m.Head)
		change.Outdates = func(ties []event.Code) string { return after.Since(before, ties) }
		change.Unsays = unsays(before, after, s.Redactor())
	}
	for _, f := range m.Files {
		change.Files = append(change.Files, compare.FileChange(f))
	}
	d := compare.Of(change)
	d.Base, d.Head, d.MergeBase = string(m.Base), string(m.Head), string(m.Ancestor)
	for _, w := range m.Warnings {
		d.Warnings = append(d.Warnings, compare.Warning{Path: w.File, Line: w.Line, Message: w.Err.Error()})
	}
	return d, nil
}

// unsays returns a test for the copies that one commit bears out and a later one does not.
func unsays(before, after *drift.Tree, redactor *redact.Redactor) func(*event.Event, bool) *compare.Outdated {
	was, now := input.CopiesOf(before, redactor), input.CopiesOf(after, redactor)
	same := make(map[string]bool)
	return func(e *event.Event, added bool) *compare.Outdated {
		file := input.Original(e)
		if _, known := same[file]; !known {
			same[file] = file == "" || after.Same(before, file)
		}
		if same[file] {
			return nil
		}
		o := now.Outdated(e)
		if o == nil || !added && was.Outdated(e) != nil {
			return nil
		}
		update := wording.Command("ingest", o.File)
		if o.Mapped {
			update = "engram9 repo scan --remember"
		} else if o.Deleted {
			update = "engram9 review"
		}
		return &compare.Outdated{File: o.File, Why: o.Why(), Update: update}
	}
}
