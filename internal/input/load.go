package input

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/when"
)

// A Request says what to read. Package memory's Intake describes the fields.
type Request struct {
	Paths    []string
	Reader   io.Reader
	Name     string
	Format   string
	Encoding string
	Since    string

	// Talk is called for each transcript, and what it returns with each message. If
	// it is nil, a transcript's turns are records.
	Talk func(file string) func(transcript.Message)
}

// A Source is one input that has been read.
type Source struct {
	ingest.Input
	Name    string // its path from the top of the repository; for stdin, Stdin and what the user called it
	Route   string // its path from the store, if both are in one repository
	Partial bool   // some of it could not be read, so what seems gone may not be
}

// Stdin begins the name of an input that is no file.
const Stdin = "stdin:"

// Loaded is all that a request read.
type Loaded struct {
	Sources  []Source
	Folders  []string // the names of those that were walked
	Bad      []error
	Withheld []error // records that say themselves that they are not to be believed
	Notices  []*fault.Error
	Ignored  int // files that were left out because git ignores them
	Messages int // in all transcripts
}

// A loader reads a request whole, before anything is written.
type loader struct {
	Loaded
	request   Request
	store     *store.Store
	format    ingest.Format
	encoding  textfile.Encoding
	redactor  *redact.Redactor
	since     time.Time // commits before it are left out
	seen      map[string]bool
	named     []string     // the paths that the user gave
	cancelled func() error // an export can take minutes to read
}

// Load reads files, folders and commits, under the names that they have to a store.
func Load(ctx context.Context, st *store.Store, in Request) (_ Loaded, err error) {
	since, _ := when.Parse(in.Since) // zero if it can only be a revision
	l := &loader{request: in, store: st, redactor: st.Redactor(), since: since, seen: make(map[string]bool), cancelled: ctx.Err}
	if l.format, err = ingest.ParseFormat(in.Format); err != nil {
		return Loaded{}, err
	}
	if l.encoding, err = textfile.ParseEncoding(in.Encoding); err != nil {
		return Loaded{}, err
	}
	switch err = checkInputName(in); {
	case err != nil:
	case l.format == ingest.GitLog:
		l.request.Paths, err = l.loadHistories(ctx, in)
	case in.Since != "":
		err = fault.Usage("--since applies only to commits").Next("add --format git-log")
	}
	if err == nil {
		err = l.load(ctx, l.request)
	}
	return l.Loaded, err
}

func checkInputName(in Request) error {
	switch {
	case in.Name != "" && in.Reader == nil:
		return fault.Usage("--name applies only to standard input").Next(`give "-" as the path; a file is known by its own`)
	case len(in.Name) > 255 || !utf8.ValidString(in.Name) || strings.ContainsRune(in.Name, '#') || strings.ContainsFunc(in.Name, unicode.IsControl):
		return fault.Usage("%.60q cannot name an input", in.Name).Next(`give one short line of text without "#", such as notes.md`)
	}
	return nil
}

func (l *loader) load(ctx context.Context, in Request) error {
	var folders []string
	for _, path := range in.Paths { // files first, lest a walk pass over one that was named
		info, err := os.Stat(path)
		if err != nil {
			return ingest.Unreadable(path, err)
		}
		if l.named = append(l.named, filepath.Clean(path)); info.IsDir() {
			folders = append(folders, path)
		} else if err := cmp.Or(l.loadFile(path, false), l.cancelled()); err != nil {
			return err
		}
	}
	for _, dir := range folders {
		if err := l.loadFolder(ctx, dir); err != nil {
			return err
		}
	}
	if in.Reader == nil {
		return nil
	}
	before := len(l.Sources)
	err := l.read(in.Name, "stdin", in.Reader, l.encoding, false)
	if read := l.Sources[before:]; len(read) > 0 && read[0].Name != "" {
		read[0].Name, read[0].Route = Stdin+read[0].Name, ""
	}
	return err
}
