package main

import "slices"

// routes is the whole API.
func (s *server) routes() []route {
	return slices.Concat(s.orderRoutes(), s.checkInRoutes(), s.connectionRoutes(), s.observationRoutes(), s.routineRoutes(), s.guardRoutes())
}
