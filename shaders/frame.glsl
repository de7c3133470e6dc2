// What every shader knows of the frame. The world is Y up, in metres.
uniform mat4 view_projection;
uniform vec3 eye;
uniform vec3 viewport;  // width and height in pixels, and a pixel's size at one metre
uniform vec3 sun;       // unit vector toward the light
