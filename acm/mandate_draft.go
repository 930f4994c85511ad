package acm

import (
	"strconv"
	"strings"
)

const draftBody = `# Destination

## What this work is

<!-- What is being built or looked after, and what is out of scope. -->

## What success looks like

<!-- Outcomes that someone other than the agent could check. -->

## Constraints

<!-- What an agent must always do, must never do, and must ask about first. -->
`

// Draft returns a destination.md for a principal to fill in. It is no mandate until
// its text is edited. principals are lines as in authorized_keys.
func Draft(principals ...string) string {
	var head strings.Builder
	head.WriteString("---\n# If any are listed, the mandate counts only once one of them has run \"engram9 acm confirm\".\n")
	if len(principals) == 0 {
		head.WriteString("# " + principalsKey + ":\n#   - ssh-ed25519 AAAA... alice\n")
	} else {
		head.WriteString(principalsKey + ":\n")
	}
	for _, line := range principals {
		head.WriteString("  - " + strconv.Quote(line) + "\n")
	}
	head.WriteString("# What remembered experience may change. With neither list, anything.\n" +
		"# " + allowedKey + ": [provider_selection, retry_policy]\n" +
		"# " + deniedKey + ": [budget_increase]\n---\n\n")
	return head.String() + draftBody
}
