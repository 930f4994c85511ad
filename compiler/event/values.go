package event

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// NewID returns a fresh id for an event recorded at t.
func NewID(t time.Time) string {
	var random [6]byte
	rand.Read(random[:])
	return "evt_" + t.UTC().Format("20060102_150405") + "_" + hex.EncodeToString(random[:])
}

// ParseMemoryType reads a memory type in any letter case.
func ParseMemoryType(s string) (MemoryType, error) {
	switch t := MemoryType(strings.ToLower(strings.TrimSpace(s))); t {
	case Semantic, Episodic, Procedural, Prospective:
		return t, nil
	}
	return "", fmt.Errorf("memory type %q is not semantic, episodic, procedural or prospective", s)
}

// ParseTrust reads a tier written as "T1", "t1" or "1".
func ParseTrust(s string) (Trust, error) {
	switch n := strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(s)), "T"); n {
	case "1", "2", "3":
		return Trust(n[0] - '0'), nil
	}
	return 0, fmt.Errorf("trust tier %q is not T1, T2 or T3", s)
}

func (t Trust) String() string { return fmt.Sprintf("T%d", int(t)) }
