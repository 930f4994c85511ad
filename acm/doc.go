// Package acm holds the rules of Agent Context Memory: what a principal's mandate
// allows, whether an agent has begun under it, and what the trail of its work shows.
//
// It is pure. Files, commits, times and ids are passed in.
package acm

// The names that make a scope. All but RootMarker are within Folder.
const (
	Folder           = ".acm"
	RootMarker       = ".acm-root" // beside Folder: no scope above it applies
	MandateFile      = "destination.md"
	ConfirmationFile = MandateFile + ".sig"
)

// Namespace is the SSH signature namespace of a confirmation.
const Namespace = "engram9-mandate"
