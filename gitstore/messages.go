package gitstore

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// A Message is what a commit's author said of it, and the files that it touched.
type Message struct {
	Short  string // the abbreviated id
	Author string
	Date   time.Time // the author's, which a rebase keeps
	Text   string
	Files  []string // none for a merge
}

// Messages returns the commits that tip has and since, which may be "", has not.
// Children come before their parents.
func (r *Repo) Messages(ctx context.Context, tip, since ID) ([]Message, error) {
	// The options after the format undo whatever the user's settings would add or hide.
	log := git(r.root, "log", "-z", "--name-only", "--date-order", "--format=%x00%h%x00%aN%x00%at%x00%B",
		"--root", "--no-renames", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8", string(tip))
	if since != "" {
		log = log.with("^" + string(since))
	}
	out, err := log.with("--").output(ctx)
	if err != nil {
		return nil, err
	}
	// Where a shallow clone ends, git lists every file as new.
	cut := r.shallow()
	var messages []Message
	// An empty field, which no file's name is, begins each commit.
	for fields := strings.Split(out, "\x00"); len(fields) > 4; {
		seconds, _ := strconv.ParseInt(fields[3], 10, 64) // git prints none for a damaged date
		m := Message{Short: fields[1], Author: fields[2], Date: time.Unix(seconds, 0).UTC(), Text: fields[4]}
		for fields = fields[5:]; len(fields) > 0 && fields[0] != ""; fields = fields[1:] {
			m.Files = append(m.Files, strings.TrimPrefix(fields[0], "\n"))
		}
		messages = append(messages, m)
	}
	if n := len(messages); cut && n > 0 && since == "" && r.cutShort(ctx, tip, tip) {
		messages[n-1].Files = nil
	}
	return messages, nil
}
