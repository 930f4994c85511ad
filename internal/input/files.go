package input

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/text/wording"
)

var errOwnFile = errors.New("this file is part of the store")

func (l *loader) loadFile(file string, inWalk bool) error {
	name, err := l.store.Name(file)
	if err != nil || l.seen[name] {
		return err
	}
	if l.seen[name] = true; l.store.Owns(name) {
		return fault.Usage("%w", errOwnFile).At(file, 0).Next(`"engram9 compile" reads the store's own files`)
	}
	f, err := os.Open(file)
	if err != nil {
		return ingest.Unreadable(file, err)
	}
	defer f.Close()
	encoding := l.encoding
	if info, err := f.Stat(); err == nil && !info.Mode().IsRegular() {
		name = "" // a pipe's name says nothing of what comes through it
	} else if !encoding.IsUTF8() {
		size := textfile.Size(f)
		switch isUTF8, ambiguous := textfile.IsUTF8(textfile.Records.Reader(io.NewSectionReader(f, 0, size), size)); {
		case isUTF8 && (inWalk || len(l.request.Paths) > 1):
			encoding = textfile.Encoding{} // the name was given for the other files, and would garble this one
		case ambiguous:
			l.Notices = append(l.Notices, fault.New("read as --encoding says, though it is also valid UTF-8").At(file, 0).
				Next("if its text is garbled, ingest it again without the flag"))
		}
	}
	return l.read(name, filepath.ToSlash(file), f, encoding, inWalk)
}

func (l *loader) read(name, given string, r io.Reader, encoding textfile.Encoding, inWalk bool) error {
	size := textfile.Size(r)
	isTranscript, r := detectWithin(encoding.Reader(r), size, func(head io.Reader) (bool, io.Reader) {
		return ingest.IsTranscript(name, head, l.format)
	})
	if isTranscript {
		return l.loadTranscript(given, textfile.Transcript.Reader(r, size))
	}
	buffered := bufio.NewReaderSize(r, 64<<10)
	head, _ := buffered.Peek(buffered.Size()) // an error comes back at the next read
	if l.request.Talk != nil && l.format == ingest.Auto && transcript.IsSpecStory(head) {
		return l.loadSpecStory(given, buffered, size)
	}
	sift := inWalk && l.format == ingest.Auto
	if sift && ingest.StartsAsData(name, head, size) {
		return ingest.ErrDataFile
	}
	data, err := ingest.Limit(name, head, l.format).ReadSized(buffered, size)
	if sift && errors.Is(err, textfile.ErrTooLarge) && !ingest.IsDocument(name) {
		return ingest.ErrDataFile
	} else if err != nil {
		return textfile.Explain(given, err)
	}
	return l.parse(name, given, data, sift)
}

// parse reads one input, which messages call by the path that the user gave. With
// sift, it refuses a data file.
func (l *loader) parse(name, given string, data []byte, sift bool) error {
	name, found := l.redactor.Text(name)
	in, bad, err := ingest.Read(name, data, l.format, l.redactor)
	found = append(found, in.Redacted...)
	if empty := err == nil && len(bad)+len(in.Records)+len(in.Sections) == 0; sift && !empty && !errors.Is(err, ingest.ErrNotRecords) && ingest.IsData(name, data, in) {
		return ingest.ErrDataFile
	}
	for _, problem := range slices.Concat(bad, in.Withheld, []error{err}) {
		if f, ok := errors.AsType[*fault.Error](problem); ok {
			f.File = given
		}
	}
	if err != nil {
		return err
	}
	for _, notice := range in.Notices {
		l.Notices = append(l.Notices, notice.At(given, notice.Line))
	}
	in.Commits = l.worthKeeping(in.Commits)
	l.store.NoteRedaction(given, found)
	l.Bad, l.Withheld = append(l.Bad, bad...), append(l.Withheld, in.Withheld...)
	l.Sources = append(l.Sources, Source{Input: in, Name: name, Route: l.store.Route(name), Partial: len(bad) > 0})
	return nil
}

// loadFolder reads what a walk finds, and says what it left out.
func (l *loader) loadFolder(ctx context.Context, dir string) error {
	walk, err := ingest.WalkFolder(dir, func(dir string) ([]string, error) { return gitstore.IgnoredBelow(ctx, dir) })
	if err != nil {
		return err
	}
	name, err := l.store.Name(dir)
	if err != nil {
		return err
	}
	l.Folders = append(l.Folders, name)
	var data []string
	for i, file := range walk.Files {
		l.store.Progress("Reading files", i, len(walk.Files))
		switch err := l.loadFile(file, true); {
		case l.cancelled() != nil:
			return l.cancelled()
		case errors.Is(err, ingest.ErrDataFile):
			data = append(data, file)
		case err != nil && !errors.Is(err, errOwnFile) && !errors.Is(err, ingest.ErrNotRecords):
			l.Bad = append(l.Bad, err) // so that --skip-bad can pass over it
		}
	}
	isNamed := func(file string) bool { return slices.Contains(l.named, file) }
	ignored := slices.DeleteFunc(walk.Ignored, isNamed)
	l.Ignored += len(ignored)
	const nameIt = "name a file to have it read"
	l.leftOut(ignored, "file", "that git ignores", nameIt)
	l.leftOut(slices.DeleteFunc(walk.Passed, isNamed), "path", "by name (licences, build files, templates, fixtures and the like)", nameIt)
	l.leftOut(data, "data file", "", nameIt)
	l.leftOut(walk.Unreadable, "folder", "that cannot be read", "check the permissions")
	if len(walk.Files)+len(walk.Ignored)+len(walk.Passed) == 0 {
		l.store.Notify(fault.New("no documents, text or JSON files here").At(dir, 0))
	}
	return nil
}

func (l *loader) leftOut(paths []string, noun, why, hint string) {
	if len(paths) > 0 {
		what := strings.TrimSpace(wording.Count(len(paths), noun) + " " + why)
		l.store.Notify(fault.New("left out %s: %s", what, filepath.ToSlash(wording.List(paths, 3))).Next("%s", hint))
	}
}
