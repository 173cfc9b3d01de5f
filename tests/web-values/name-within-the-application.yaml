nameOverride: hop
