module client

go 1.19

require (
	etagen/aes v0.0.0
	etagen/k v0.0.0
)

replace (
	etagen/aes => ./aes
	etagen/k => ./k
)
