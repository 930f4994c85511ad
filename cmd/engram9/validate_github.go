package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/engram9/engram9/okf/validate"
)

// annotations prints the workflow commands that make GitHub Actions show each
// issue beside its line.
func (p *printer) annotations(dir string, issues []validate.Issue) {
	escapes := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	data, property := strings.NewReplacer(escapes...), strings.NewReplacer(append(escapes, ":", "%3A", ",", "%2C")...)
	for _, issue := range issues {
		file := property.Replace(path.Join(dir, issue.Path))
		fmt.Fprintf(p, "::%s file=%s,line=%d,title=%s::%s\n", issue.Severity, defuse(file), issue.Line, issue.Rule, defuse(data.Replace(issue.Message)))
	}
}

// fromWorkingFolder returns dir as CI needs it to find a file in its checkout:
// relative, and with slashes.
func fromWorkingFolder(dir string) string {
	if working, err := os.Getwd(); err == nil && filepath.IsAbs(dir) {
		if relative, err := filepath.Rel(physical(working), physical(dir)); err == nil {
			dir = relative
		}
	}
	return filepath.ToSlash(dir)
}

// physical resolves symbolic links, so that two ways to one folder compare equal.
func physical(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}
