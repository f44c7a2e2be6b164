//! Cube-map and lighting arithmetic, which compute kernels may also use.

use super::Float;

/// A direction's place on a cube map.
pub(crate) struct CubePoint {
    pub face: f32,
    pub s: f32,
    pub t: f32,
    /// Twice the coordinate of the major axis.
    pub major: f32,
}

pub(crate) fn cube(x: f32, y: f32, z: f32) -> CubePoint {
    let (face, s, t, axis) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        if z < 0.0 { (5.0, -x, -y, z) } else { (4.0, x, -y, z) }
    } else if y.abs() >= x.abs() {
        if y < 0.0 { (3.0, x, -z, y) } else { (2.0, x, z, y) }
    } else if x < 0.0 {
        (1.0, z, -y, x)
    } else {
        (0.0, -z, -y, x)
    };
    CubePoint { face, s, t, major: (2.0 * axis).canonical() }
}

/// Whether `v_mullit_f32` gives the most negative float rather than a product.
pub(crate) fn is_unlit(b: f32, c: f32) -> bool {
    b <= f32::MIN || b.is_nan() || c <= 0.0 || c.is_nan()
}
