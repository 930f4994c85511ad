package gitstore

import "context"

// MergeDriver returns the command that git runs for files whose merge attribute is name, or "".
func (r *Repo) MergeDriver(ctx context.Context, name string) (string, error) {
	settings, err := r.config(ctx)
	return settings["merge."+name+".driver"].value, err
}

// SetMergeDriver sets that command for all work trees of this clone.
func (r *Repo) SetMergeDriver(ctx context.Context, name, command string) error {
	return r.setConfig(ctx, "merge."+name+".driver", command)
}
