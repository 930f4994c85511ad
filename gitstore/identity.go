package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"
)

// A role is one of the two people that a commit names.
type role string

const (
	author    role = "author"
	committer role = "committer"
)

func (o role) variable(field string) string { return "GIT_" + strings.ToUpper(string(o)) + "_" + field }

type identity struct {
	role        role
	name, email string
}

// User returns the configured author's name, or else the OS user's.
func (r *Repo) User(ctx context.Context) string {
	settings, _ := r.config(ctx) // without config, the variables and the OS still give a name
	return settings.identity(author).name
}

// identity follows git's order of precedence, but never comes up empty.
func (c config) identity(o role) identity {
	name := firstUsable(os.Getenv(o.variable("NAME")), c[string(o)+".name"].value, c["user.name"].value)
	email := firstUsable(os.Getenv(o.variable("EMAIL")), c[string(o)+".email"].value, c["user.email"].value, os.Getenv("EMAIL"))
	if name == "" {
		name = osUser()
	}
	if email == "" {
		email = strings.ReplaceAll(osUser(), " ", ".") + "@localhost"
	}
	return identity{o, name, email}
}

func osUser() string {
	var account string
	if current, err := user.Current(); err == nil {
		account = current.Username[strings.LastIndex(current.Username, `\`)+1:] // drop a Windows domain
	}
	return cmp.Or(firstUsable(account, os.Getenv("USER"), os.Getenv("USERNAME")), "engram9")
}

// firstUsable returns the first value that still says something once the
// characters that would break a commit's header are gone.
func firstUsable(values ...string) string {
	for _, value := range values {
		value = strings.TrimSpace(strings.Map(func(r rune) rune {
			if r < ' ' || r == '<' || r == '>' {
				return -1
			}
			return r
		}, value))
		if value != "" {
			return value
		}
	}
	return ""
}

func (i identity) variables() []string {
	return []string{i.role.variable("NAME") + "=" + i.name, i.role.variable("EMAIL") + "=" + i.email}
}

// stamp returns the identity and time as a commit's header gives them.
func (u *update) stamp(ctx context.Context, who identity, now time.Time) (string, error) {
	// GnuPG finds a key by the committer, so that must be git's to the letter: git
	// trims some punctuation from a name, and has its own defaults.
	if format := u.settings.signingFormat(); who.role == committer && format != "" && format != "ssh" {
		if out, err := git(u.repo.root, "var", who.role.variable("IDENT")).output(ctx); err == nil {
			return strings.TrimSpace(out), nil
		}
	}
	if os.Getenv(who.role.variable("DATE")) == "" {
		return fmt.Sprintf("%s <%s> %d %s", who.name, who.email, max(now.Unix(), 0), now.Format("-0700")), nil
	}
	// Only git knows all the ways to spell a date.
	out, err := git(u.repo.root, "var", who.role.variable("IDENT")).withEnv(who.variables()...).output(ctx)
	return strings.TrimSpace(out), err
}
