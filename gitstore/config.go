package gitstore

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A config holds the value in force for each of git's settings. Section and
// variable names are in lower case.
type config map[string]setting

type setting struct {
	value string
	local bool // set in the repository's own config file
}

// readConfig asks git, the only reader that gets every include right.
func readConfig(ctx context.Context, dir string) (config, error) {
	out, err := git(dir, "config", "--list", "--show-scope", "-z").output(ctx)
	if err != nil {
		return nil, err
	}
	settings := config{}
	for fields := splitNUL(out); len(fields) >= 2; fields = fields[2:] {
		name, value, hasValue := strings.Cut(fields[1], "\n")
		if !hasValue {
			value = "true"
		}
		if name == "gpg.program" { // two names for one setting, so the later wins
			name = "gpg.openpgp.program"
		}
		settings[name] = setting{value, fields[0] == "local"}
	}
	return settings, nil
}

// config returns the settings as they were when first asked for.
func (r *Repo) config(ctx context.Context) (config, error) {
	r.configMu.Lock()
	defer r.configMu.Unlock()
	var err error
	if r.settings == nil && r.project != nil {
		r.settings, err = r.project.lentConfig(ctx)
	} else if r.settings == nil {
		r.settings, err = readConfig(ctx, r.root)
	}
	return r.settings, err
}

// setConfig changes a setting in the repository's own config file.
func (r *Repo) setConfig(ctx context.Context, name, value string) error {
	file := filepath.Join(r.commonDir, "config")
	set := func() error {
		return editCopy(file, r.tempPrefix(), func(file string) error {
			_, err := git(r.root, "config", "--file", file, "--replace-all", name, value).output(ctx)
			return err
		})
	}
	pause := func() error { return awaitLocks(file + ".lock") }
	if err := retryLocked(set, pause); err != nil {
		return err
	}
	r.configMu.Lock()
	defer r.configMu.Unlock()
	if r.settings != nil {
		r.settings = maps.Clone(r.settings) // readers hold the old map without a lock
		r.settings[strings.ToLower(name)] = setting{value, true}
	}
	return nil
}

// hooksOff returns the settings that disable hooks defined in config, which
// core.hooksPath does not reach.
func (c config) hooksOff() []string {
	var off []string
	for name := range c {
		if hook, ok := strings.CutSuffix(name, ".event"); ok && strings.HasPrefix(hook, "hook.") {
			off = append(off, hook+".enabled=false")
		}
	}
	return off
}

// plainExtensions are those known to leave the way that objects are stored alone.
var plainExtensions = []string{
	"noop", "noop-v1", "objectformat", "partialclone", "preciousobjects", "refstorage",
	"relativeworktrees", "submodulepathconfig", "worktreeconfig",
}

// plainObjects reports whether a loose file is known to be all that a new object needs.
// Under compatObjectFormat, for one, git also records its name in a second hash.
func (c config) plainObjects() bool {
	for name, s := range c {
		if extension, ok := strings.CutPrefix(name, "extensions."); ok && s.local && !slices.Contains(plainExtensions, extension) {
			return false
		}
	}
	return true
}

// SSHSigningKey returns user.signingkey if git is set to sign with SSH. A path
// that git would look for below Root is made absolute.
func (r *Repo) SSHSigningKey(ctx context.Context) string {
	settings, err := r.config(ctx)
	if err != nil || settings["gpg.format"].value != "ssh" {
		return ""
	}
	key := settings["user.signingkey"].value
	if below := filepath.Join(cmp.Or(r.project, r).root, key); key != "" && !filepath.IsAbs(key) && exists(below) {
		return below
	}
	return key
}
