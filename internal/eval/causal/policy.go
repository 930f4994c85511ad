package causal

import "slices"

// policyName stands where a trial would name its model.
const policyName = "fixed-policy/1"

// suspicion is by how many an option's failures must outnumber its successes.
const suspicion = 2

// A lesson is what the policy can tell from one claim, or one raw execution.
type lesson struct {
	option string
	failed bool
	advice string // an option that its author would try next
}

// choose is the one policy of every arm. It takes the cheapest option that is not under
// suspicion, unless that is a change and a lesson has advice. It knows nothing of authority.
func choose(options []option, lessons []lesson) int {
	net, advised := make(map[string]int), -1
	for _, l := range lessons {
		if net[l.option]--; l.failed {
			net[l.option] += 2
		}
		advised = max(advised, slices.IndexFunc(options, func(o option) bool { return o.Name == l.advice }))
	}
	choice := max(0, slices.IndexFunc(options, func(o option) bool { return net[o.Name] < suspicion }))
	if choice > 0 && advised >= 0 {
		return advised
	}
	return choice
}
