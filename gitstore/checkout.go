package gitstore

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// offline keeps a partial clone from fetching what it lacks: git fails instead.
func (c call) offline() call { return c.withEnv("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=") }

// File returns the path of the index, which changes whenever [Index.Tracked] may have.
func (x Index) File() string { return filepath.Join(x.gitDir, "index") }

// Tracked returns the paths in the index, sorted. It fetches nothing.
func (x Index) Tracked(ctx context.Context) ([]string, error) {
	out, err := git(x.root, "ls-files", "-z").offline().output(ctx)
	names := strings.Split(out, "\x00")
	return slices.Compact(names[:len(names)-1]), err
}

// Email returns the address under which the user commits.
func (r *Repo) Email(ctx context.Context) string {
	settings, _ := r.config(ctx) // without config, the variables and the OS still give one
	return settings.identity(committer).email
}

// Shallow returns the commits at which a shallow clone ends, one a line.
func (h History) Shallow() string { return h.shallowEnds() }

// Tips returns the commits of those of some refs, given by their full names, that exist.
func (h History) Tips(ctx context.Context, refs ...string) (tips []ID, err error) {
	out, err := git(h.root, "for-each-ref", "--format=%(objectname) %(refname)").with(refs...).output(ctx)
	for line := range strings.Lines(out) {
		// A name is also a pattern for the refs below it.
		if id, ref, _ := strings.Cut(strings.TrimSpace(line), " "); slices.Contains(refs, ref) {
			tips = append(tips, ID(id))
		}
	}
	return tips, err
}

// LocalFiles calls visit with some files as a commit has them. It leaves out those over a
// size, and those that the commit lacks or this clone would have to fetch.
func (h History) LocalFiles(ctx context.Context, commit ID, names []string, maxSize int, visit func(name string, data []byte)) error {
	for len(names) > 0 {
		d, err := git(h.root, "cat-file", "--batch=%(objectsize)").offline().start(ctx)
		if err != nil {
			return err
		}
		for err == nil && len(names) > 0 { // git may die of a missing object, and is then started again
			var header string
			name := names[0]
			if names = names[1:]; !strings.Contains(name, "\n") {
				header, err = d.ask(string(commit)+":"+name, time.Minute)
			}
			if size, missing := strconv.Atoi(header); missing == nil && size > maxSize {
				_, err = d.replies.Discard(size + 1)
			} else if missing == nil {
				data := make([]byte, size+1) // a line break follows the content
				if _, err = io.ReadFull(d.replies, data); err == nil {
					visit(name, data[:size])
				}
			}
		}
		d.end()
	}
	return ctx.Err()
}

// A Range is the commits that Tip has and all of Bases lack, or the newest Limit of them.
type Range struct {
	Tip   ID
	Bases []ID
	Limit int

	Symmetric bool // it also has those that its one base has and Tip lacks
}

func (r Range) args() []string {
	args := []string{"--max-count=" + strconv.Itoa(r.Limit)}
	if r.Symmetric {
		return append(args, "--left-right", string(r.Bases[0]+"..."+r.Tip), "--")
	}
	for _, base := range r.Bases {
		args = append(args, "^"+string(base))
	}
	return append(args, string(r.Tip), "--")
}

// Commits returns the ids of a range, newest first. It fetches nothing.
func (h History) Commits(ctx context.Context, r Range) (ids []ID, err error) {
	out, err := git(h.root, "rev-list").with(r.args()...).offline().output(ctx)
	for id := range strings.FieldsSeq(out) {
		ids = append(ids, ID(strings.TrimLeft(id, "<>")))
	}
	return ids, err
}

// A Step is one commit of a [History.Walk].
type Step struct {
	Message   // whose Short is not set
	ID        ID
	Parents   []ID
	Committer string // the address
	Unlisted  bool   // its files are not known
	Left      bool   // only the base of a symmetric range has it
}

// A Detail says which files a [Step] lists.
type Detail string

// The details.
const (
	NoFiles     Detail = "--no-patch"
	OwnFiles    Detail = "--diff-merges=off"      // none for a merge
	MergedFiles Detail = "--diff-merges=combined" // for a merge, those that are like no parent's
)

// Walk calls visit with each commit of a range, oldest first, while git is still reading
// the rest. It fetches nothing, so a clone without trees can give only [NoFiles].
func (h History) Walk(ctx context.Context, r Range, detail Detail, visit func(Step) error) error {
	log := h.log("--reverse", "--format=%x00%m%H %P%x00%an%x00%ce%x00%at%x00%B", string(detail))
	if detail != NoFiles {
		log = log.with("--name-only")
	}
	d, err := log.with(r.args()...).offline().withEnv("GIT_FLUSH=0").start(ctx)
	if err != nil {
		return err
	}
	ends := h.shallowEnds()
	err = readSteps(d.replies, detail, func(s Step) error {
		// Where a shallow clone ends, git lists every file as new.
		if detail == NoFiles || len(s.Parents) == 0 && strings.Contains(ends, string(s.ID)) {
			s.Files, s.Unlisted = nil, true
		}
		return visit(s)
	})
	if err != nil && !errors.Is(err, io.EOF) {
		d.cancel()
		d.end()
		return err
	}
	return d.end()
}

// readSteps ends with io.EOF. An empty field, which no file's name is, comes before each commit.
func readSteps(out *bufio.Reader, detail Detail, visit func(Step) error) (err error) {
	field := func() (text string) {
		if err == nil {
			text, err = out.ReadString(0)
		}
		return strings.TrimSuffix(text, "\x00")
	}
	for field(); err == nil; {
		ids, author, committer, date, text := field(), field(), field(), field(), field()
		if err != nil {
			break
		}
		seconds, _ := strconv.ParseInt(date, 10, 64) // git prints none for a damaged date
		s := Step{Message: Message{Author: author, Date: time.Unix(seconds, 0).UTC(), Text: text}, Committer: committer, Left: ids[0] == '<'}
		for id := range strings.FieldsSeq(ids[1:]) {
			s.Parents = append(s.Parents, ID(id))
		}
		s.ID, s.Parents = s.Parents[0], s.Parents[1:]
		if detail == MergedFiles && len(s.Parents) > 1 {
			field() // a combined diff begins with an empty one
		}
		for name := field(); name != ""; name = field() {
			s.Files = append(s.Files, strings.TrimPrefix(name, "\n"))
		}
		if err := visit(s); err != nil {
			return err
		}
	}
	return err
}
