module caller

go 1.19

require etagen/k v0.0.0

replace etagen/k => ./k
