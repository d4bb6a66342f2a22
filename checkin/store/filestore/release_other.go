//go:build !linux

package filestore

import bolt "go.etcd.io/bbolt"

func releasePages(*bolt.Tx) {}
