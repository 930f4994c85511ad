// Package process starts programs that must outlive a signal to ours, and stops them.
// It also tells whether ours is running on a machine that will be thrown away.
package process
