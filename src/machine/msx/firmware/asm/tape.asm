; The cassette.

tapion: trap TRAP_TAPION
        ret
tapin:  trap TRAP_TAPIN
        ret
tapiof: trap TRAP_TAPIOF
        ei
        ret
tapoon: trap TRAP_TAPOON
        ret
tapout: trap TRAP_TAPOUT
        ret
tapoof: trap TRAP_TAPOOF
        ei
        ret
