% One branch for each number of arguments, because a missing one cannot be named.
elseif nargin >= {count}, octport_args_{number} = {{{names}}};
